"""Keys and signatures as files."""
