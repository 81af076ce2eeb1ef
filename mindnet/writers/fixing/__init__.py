"""`mindnet fix`: plans edits in memory, proves each by reading the result again, and writes only when asked."""
