// far_images.h: images that lie in outside memory. A launch looks for the copy in the SRAM, and has
// the runtime fetch it if there is none; see arch/image_cache.h.
#pragma once
#include "compiler/emit/emitter.h"
#include "compiler/emit/guards.h"

// Whether the program casts a constant address there to a pointer.
bool far_images_names_outside_memory(const Program *program);

// Whether nothing in the program stands against them.
bool far_images_are_possible(const Program *program, const OffloadOptions *options);

// Makes room for the copies, if any image is far: `bytes`, but at least what the largest needs and
// at most what all do.
void far_images_reserve_cache(const Emitter *emitter, const Images *images, uint32_t bytes);

// Just after the claim. Returns the address of the copy of `symbol`, the version's image. The guard
// fails, with the array released, while fetching would not yet pay.
LLVMValueRef far_images_require_copy(Emitter *emitter, Guards *guards, const Version *version,
                                     LLVMValueRef symbol);
