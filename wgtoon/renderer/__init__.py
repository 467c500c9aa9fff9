"""Scene arrays to GPU buffers to passes to images."""
