"""What is known of a name: its class, its entry and its b-file. Only `client` uses the network."""
