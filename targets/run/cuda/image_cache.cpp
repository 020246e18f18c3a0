#include "targets/run/cuda/image_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

CudaImage cached_image(const Program& program, const Card& card,
                       const std::function<CudaImage()>& build) {
  namespace fs = std::filesystem;
  if (!ScratchFolder::holds(program.artefact)) return build();
  const std::string inputs =
      join({program.entry, join(program.flags, "\n"), read_file(program.artefact)}, "\n");
  const fs::path folder = fmt::format("{}.sm_{}-{}-{:x}", program.artefact, card.capability,
                                      card.driver, std::hash<std::string>()(inputs));
  const Descriptor lock(open(program.artefact.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  if (fs::exists(folder / "failure")) throw Unavailable(read_file(folder / "failure"));
  if (fs::exists(folder / "code"))
    return {read_file(folder / "code"), read_file(folder / "entry"),
            read_file(folder / "compiler")};
  try {
    CudaImage image = build();
    write_file(folder / "entry", image.entry);
    write_file(folder / "compiler", image.compiler);
    // Last, since it shows that the others are there.
    write_file(folder / "code", image.code);
    return image;
  } catch (const Unavailable& error) {
    write_file(folder / "failure", error.what());
    throw;
  }
}

}  // namespace modcheck
