"""What people care about, from the groups among their follows."""
