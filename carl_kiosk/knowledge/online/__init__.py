"""Sources of evidence on the network. Each is off until its owner sets it up."""
