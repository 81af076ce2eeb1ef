"""`mindnet export --format html`: gathers what the page shows. Whatever is not gathered here cannot be published."""
