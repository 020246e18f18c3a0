#pragma once

#include <dlfcn.h>

#include <string>

#include "oracle/errors.h"

namespace modcheck {

/// A library that is loaded at run time and stays loaded. Both members throw Unavailable.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw Unavailable(dlerror());
  }

  template <class Function>
  Function* find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) throw Unavailable(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

/// A function that a header declares, looked up once in `library`.
#define MODCHECK_LOADED(library, function)                                       \
  ([] {                                                                          \
    static auto* const kAddress = (library).find<decltype(function)>(#function); \
    return kAddress;                                                             \
  }())

}  // namespace modcheck
