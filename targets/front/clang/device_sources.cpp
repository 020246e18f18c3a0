#include "targets/front/clang/device_sources.h"

#include <future>

#include "oracle/files.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr char kKeywords[] = {
#embed "targets/front/device/device_keywords.cuh"
    ,
#embed "targets/front/device/device_vectors.cuh"
    , 0};
constexpr char kFunctions[] = {
#embed "targets/front/device/device_functions.cuh"
    , 0};

class DeviceSource : public Source {
 public:
  DeviceSource(std::unique_ptr<Source> source, std::string_view backend, AddDevice add_device)
      : source_(std::move(source)), backend_(backend), add_device_(std::move(add_device)) {}

  const std::vector<Function>& functions() const override { return source_->functions(); }
  std::string_view backend() const override { return backend_; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    Target target = source_->build(function, contract, folder);
    add_device_(target, function, contract, folder);
    return target;
  }

 private:
  std::unique_ptr<Source> source_;
  std::string_view backend_;
  AddDevice add_device_;
};

}  // namespace

std::unique_ptr<Source> for_device(std::unique_ptr<Source> source, std::string_view backend,
                                   AddDevice add_device) {
  return std::make_unique<DeviceSource>(std::move(source), backend, std::move(add_device));
}

Dialect without_sdk(Dialect dialect) {
  dialect.flags = dialect.flags + Flags{"-nogpuinc"};
  dialect.files["prelude.h"] = std::string(kKeywords) + kFunctions;
  return dialect;
}

std::function<bool(const std::string&)> declared_in(
    std::vector<std::pair<fs::path, std::string>> headers) {
  const auto read = [headers = std::move(headers)] {
    std::string text;
    for (const auto& [folder, start] : headers) {
      std::error_code missing;
      for (const fs::directory_entry& file : fs::directory_iterator(folder, missing)) {
        if (file.is_regular_file() && file.path().filename().string().starts_with(start))
          text += read_file(file);
      }
    }
    return text;
  };
  return [all = std::async(std::launch::deferred, read).share()](const std::string& name) {
    const std::shared_future<std::string> own = all;  // NOLINT: each thread needs its own copy.
    const std::string& text = own.get();
    return text.contains(" " + name + "(") || text.contains("\n" + name + "(");
  };
}

}  // namespace modcheck
