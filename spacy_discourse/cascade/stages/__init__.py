"""The cascade's stages. Each has its candidates, features and labels, for training and prediction alike."""
