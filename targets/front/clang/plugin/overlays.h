#pragma once

#include <clang/AST/Expr.h>

#include <map>

// A kernel lays vectors and structs over its buffers, and Clang's IR hides the alignment they need.

namespace modcheck::plugin {

/// Rewrites each `reinterpret_cast<T&>(x)` as `*(T*)&x`, whose accesses ask for T's alignment.
void cast_references_as_pointers(clang::Decl& declaration);

/// The alignments of the structs that code casts pointers to, by their sizes.
using Overlays = std::map<int64_t, int64_t>;

/// Returns a cast to a struct whose size does not tell its alignment, if there is one.
const clang::Stmt* find_overlays(const clang::Stmt& code, const clang::ASTContext& context,
                                 Overlays& overlays);

}  // namespace modcheck::plugin
