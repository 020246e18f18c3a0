// A stand-in for libcuda.so.1. It checks each call as the driver would, but runs no device code:
// every kernel computes `out[i] = a[i] % b[i]` at u32. It takes `(a, b, out, n)`, or one struct
// `{n, a, b, out}` if its name has `Packed` in it. The environment sets it up:
//   FAKE_CUDA_DRIVER     such as 12040
//   FAKE_CUDA_CARD       such as 86
//   FAKE_CUDA_EXCLUSIVE  1 for exclusive-process mode
//   FAKE_CUDA_FAULT      a value of `a` at which a kernel faults
//   FAKE_CUDA_FOLDER     gets the last `image`, and `refused` if a second process wanted a context

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <map>
#include <vector>

#include "oracle/files.h"
#include "tools/fake_cuda/fake_loader.h"

// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st {};
struct CUmod_st {
  std::string image;
};
struct CUfunc_st {
  bool is_packed = false;
  unsigned shared_bytes = 48 << 10;
};

namespace {

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoi(text);
}

int driver() { return setting("FAKE_CUDA_DRIVER", 13000); }
int card() { return setting("FAKE_CUDA_CARD", 86); }
bool is_exclusive() { return setting("FAKE_CUDA_EXCLUSIVE", 0) == 1; }
std::filesystem::path folder() { return std::getenv("FAKE_CUDA_FOLDER"); }

CUcontext current = nullptr;
/// A fault shows at the next wait, and stays.
CUresult fault = CUDA_SUCCESS;

/// By made-up address, so that the host cannot reach it.
std::map<CUdeviceptr, std::vector<char>>& allocations() {
  static std::map<CUdeviceptr, std::vector<char>> all;
  return all;
}

void* reach(CUdeviceptr address, size_t bytes) {
  const auto found = allocations().find(address);
  return found != allocations().end() && bytes <= found->second.size() ? found->second.data()
                                                                       : nullptr;
}

CUresult copy(void* to, const void* from, size_t bytes) {
  if (to == nullptr || from == nullptr) return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(to, from, bytes);
  return fault;
}

struct Operands {
  unsigned n;
  CUdeviceptr a;
  CUdeviceptr b;
  CUdeviceptr out;
};

template <class T>
T argument(void** arguments, int index) {
  T value;
  std::memcpy(&value, arguments[index], sizeof value);
  return value;
}

bool compute(const Operands& operands, size_t threads) {
  const size_t count = std::min<size_t>(operands.n, threads);
  const auto array = [&](CUdeviceptr address) {
    return static_cast<unsigned*>(reach(address, 4 * count));
  };
  const unsigned* a = array(operands.a);
  const unsigned* b = array(operands.b);
  unsigned* out = array(operands.out);
  if (a == nullptr || b == nullptr || out == nullptr) return false;
  const int64_t fatal = setting("FAKE_CUDA_FAULT", -1);
  for (size_t i = 0; i < count; ++i) {
    if (a[i] == fatal) return false;
    out[i] = b[i] == 0 ? ~0U : a[i] % b[i];
  }
  return true;
}

template <class T, class Value>
CUresult answer(T* place, Value value) {
  *place = value;
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
  return answer(text, "the stand-in refuses");
}
CUresult cuDriverGetVersion(int* version) { return answer(version, driver()); }
CUresult cuDeviceGetCount(int* count) { return answer(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int index) { return answer(device, index); }

CUresult cuDeviceGetName(char* name, int room, CUdevice /*device*/) {
  std::strncpy(name, "Stand-in GPU", room);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, card() / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, card() % 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      return answer(value,
                    is_exclusive() ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS : CU_COMPUTEMODE_DEFAULT);
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  static CUctx_st primary;
  // Like a context, the lock lasts until its process ends.
  static const int kLock = open(folder().c_str(), O_RDONLY | O_CLOEXEC);
  if (!is_exclusive() || flock(kLock, LOCK_EX | LOCK_NB) == 0) return answer(context, &primary);
  modcheck::write_file(folder() / "refused", "");
  return CUDA_ERROR_DEVICE_UNAVAILABLE;
}

CUresult cuCtxSetCurrent(CUcontext context) { return answer(&current, context); }

CUresult cuModuleLoadData(CUmodule* module, const void* address) {
  if (current == nullptr) return CUDA_ERROR_INVALID_CONTEXT;
  const std::string image = modcheck::image_at(address);
  modcheck::write_file(folder() / "image", image);
  const CUresult status = modcheck::judge_image(image, driver(), card());
  return status == CUDA_SUCCESS ? answer(module, new CUmod_st{image}) : status;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  const std::string symbol = name;
  if (!module->image.contains(".entry " + symbol + "(") &&
      !module->image.contains(".nv.constant0." + symbol + '\0'))
    return CUDA_ERROR_NOT_FOUND;
  return answer(function, new CUfunc_st{symbol.contains("Packed")});
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return CUDA_ERROR_INVALID_VALUE;
  return answer(&function->shared_bytes, value);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  static CUdeviceptr next = 0;
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  next += 1ULL << 48;
  allocations()[next].resize(bytes);
  return answer(address, next);
}

CUresult cuMemFree(CUdeviceptr address) {
  return allocations().erase(address) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocHost(void** address, size_t bytes) {
  return answer(address, std::malloc(bytes));
}

CUresult cuMemFreeHost(void* address) {
  std::free(address);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream /*stream*/) {
  return copy(reach(to, bytes), from, bytes);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream /*stream*/) {
  return copy(to, reach(from, bytes), bytes);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream /*stream*/, void** arguments, void** /*extra*/) {
  const size_t block = size_t{block_x} * block_y * block_z;
  const size_t threads = block * grid_x * grid_y * grid_z;
  if (threads == 0 || block > 1024 || std::max(grid_y, grid_z) > 65535 ||
      shared_bytes > function->shared_bytes)
    return CUDA_ERROR_INVALID_VALUE;
  const Operands operands =
      function->is_packed
          ? argument<Operands>(arguments, 0)
          : Operands{argument<unsigned>(arguments, 3), argument<CUdeviceptr>(arguments, 0),
                     argument<CUdeviceptr>(arguments, 1), argument<CUdeviceptr>(arguments, 2)};
  if (!compute(operands, threads)) fault = CUDA_ERROR_ILLEGAL_ADDRESS;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream /*stream*/) { return fault; }
// NOLINTEND(readability-identifier-naming)
