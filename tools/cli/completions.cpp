#include "tools/cli/completions.h"

#include <fmt/format.h>

#include "oracle/names.h"
#include "oracle/text.h"

namespace modcheck {

namespace {

constexpr auto kBash = R"sh(_modcheck() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers=
  if ((COMP_CWORD == 1)); then
    offers="{}"
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}}
complete -o default -F _modcheck modcheck
)sh";

}  // namespace

std::string completion_script(const CLI::App& app, std::string_view shell) {
  constexpr std::array kShells{"bash", "zsh", "fish"};
  const std::string_view chosen = kShells[index_of_name(shell, kShells, "shell")];
  std::vector<std::string> commands;
  std::string cases;
  std::string fish;
  for (const CLI::App* command : app.get_subcommands({})) {
    const std::string& name = commands.emplace_back(command->get_name());
    fish += fmt::format("complete -c modcheck -f -n __fish_use_subcommand -a {}\n", name);
    std::vector<std::string> options;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& word : option->get_lnames()) {
        options.push_back("--" + word);
        fish += fmt::format("complete -c modcheck -n '__fish_seen_subcommand_from {}' -l {}\n",
                            name, word);
      }
    }
    cases += fmt::format("      {}) offers=\"{}\" ;;\n", name, join(options, " "));
  }
  if (chosen == "fish") return fish;
  return (chosen == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") +
         fmt::format(kBash, join(commands, " "), cases);
}

}  // namespace modcheck
