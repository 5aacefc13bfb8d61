// Lists of machines as Slurm and ClusterShell write them: gpu[01-61,64],login.
#pragma once

#include <tl/expected.hpp>

#include "base/text.hpp"

namespace cldoctor::compare {

inline constexpr std::size_t kMostNodes = 200'000;

// Letters, digits, '.', '_' and '-', but no '-' in front: nothing that a shell or an engine would act on.
bool is_node_name(std::string_view name);

// Each name once, in the order written. Commas and white space separate. The error is a whole sentence.
tl::expected<Strings, std::string> expand_nodes(std::string_view pattern);

// gpu2 before gpu10.
void sort_nodes(Strings& names);
std::string fold_nodes(Strings names);

}  // namespace cldoctor::compare
