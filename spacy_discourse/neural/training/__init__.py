"""Fine-tuning an encoder with torch, and exporting it for onnxruntime."""
