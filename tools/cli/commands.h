#pragma once

#include "tools/cli/arguments.h"

namespace modcheck {

// Each returns the exit code, or throws InputError or Unavailable.
int run_check(const Arguments& arguments);
int run_rule(const Arguments& arguments);
int run_audit(const Arguments& arguments);
int run_repro(const Arguments& arguments);
int run_harness(const Arguments& arguments);
int run_pack(const Arguments& arguments);
int run_init(const Arguments& arguments);
int run_gate(const Arguments& arguments);
int run_fuzz(const Arguments& arguments);
int run_merge(const Arguments& arguments);
int run_export(const Arguments& arguments);
int run_oracle(const Arguments& arguments);
int run_emit(const Arguments& arguments);
int run_devices(const Arguments& arguments);

std::string version_text();

/// Reports an error that ended a command, as JSON too if that was asked for.
int report_failure(const Arguments& arguments, const std::exception_ptr& error);

}  // namespace modcheck
