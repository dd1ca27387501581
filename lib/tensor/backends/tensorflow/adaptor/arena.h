// Memory for large outputs. Their sizes change with every batch, and in TensorFlow's allocator or in malloc the
// gaps between them grow as large as the tensors themselves.
#pragma once
#include <cstddef>

// Aligned for vectors. Memory that is given back is kept for later outputs.
void* takeMemory(size_t bytes);
void giveMemory(void* memory, size_t bytes);
