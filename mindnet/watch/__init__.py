"""`mindnet watch`: reports what each change of a vault breaks or mends, on stdout and over MQTT."""
