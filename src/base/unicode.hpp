// Text from drivers, files and users may be any bytes.
#pragma once

#include <string>
#include <string_view>

namespace cldoctor {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

// Removes the first character of text that is not empty. A byte that is not UTF-8 gives kReplacementCharacter.
char32_t take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

// Whether a terminal would act on it, or reorder the text around it, instead of showing it.
bool is_control(char32_t character);

// A text file's content as UTF-8: without a byte-order mark, and converted where that mark says UTF-16.
// Damaged UTF-16 ends at the damage.
std::string decode_text_file(std::string bytes);

}  // namespace cldoctor
