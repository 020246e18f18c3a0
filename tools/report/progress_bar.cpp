#include "tools/report/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "oracle/text.h"
#include "tools/report/escaping.h"
#include "tools/report/text_report.h"

namespace modcheck {
namespace {

constexpr auto kClearLine = "\r\x1b[K";
constexpr int kBarWidth = 20;

}  // namespace

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs(kClearLine, stderr);
}

void ProgressBar::show(double done, std::string_view status) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= next_in_log_ && isatty(STDERR_FILENO) == 0) {
    next_in_log_ = after(60);
    fmt::print(stderr, "{:3.0f}%  {}\n", 100 * done, replace_all(printable(status), "\n", " "));
  }
  winsize terminal{};
  if (Clock::now() < next_ || ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  next_ = after(0.1);
  shown_ = true;
  const std::string line =
      fmt::format("[{:{}}] {:3.0f}%  {}", std::string(static_cast<size_t>(done * kBarWidth), '#'),
                  kBarWidth, 100 * done, replace_all(printable(status), "\n", " "));
  fmt::print(stderr, "{}{:.{}}", kClearLine, line, terminal.ws_col > 0 ? terminal.ws_col - 1 : 79);
}

void ProgressBar::show(const Progress& progress) {
  show(progress.done, fmt::format("{}: {} pairs  {}", name(progress.engine),
                                  grouped(progress.pairs), progress.target));
}

}  // namespace modcheck
