"""What keeps the user's files from being lost, and takes people out of a workspace."""
