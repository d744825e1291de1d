"""The encoder model. Parsing needs onnxruntime and tokenizers; only `training` needs torch."""
