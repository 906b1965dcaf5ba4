"""What a workspace's labels and models can say."""
