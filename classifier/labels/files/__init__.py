"""Label files, batches and exports."""
