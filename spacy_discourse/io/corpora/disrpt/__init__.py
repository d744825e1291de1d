"""The DISRPT shared tasks: their files, what their units mean, and our answers to them."""
