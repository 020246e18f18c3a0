#pragma once

#include <cuda.h>

#include <string>

namespace modcheck {

/// What a driver of this version, such as 12040, says to an image for a card such as 86.
CUresult judge_image(const std::string& image, int driver, int card);

/// The PTX or the cubin at an address, which tells its own length.
std::string image_at(const void* address);

}  // namespace modcheck
