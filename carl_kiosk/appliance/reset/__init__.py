"""`carl reset`: wiping what the owner added, so that Carl can be given away."""
