#include "base/unicode.hpp"

#include <gtest/gtest.h>

namespace cldoctor {
namespace {

TEST(Unicode, CharactersSurviveARoundTrip) {
  for (const char32_t character : {U'a', U'\u00e9', U'\u2713', U'\U0001F600'}) {
    std::string text;
    append_character(text, character);
    std::string_view rest = text;
    EXPECT_EQ(take_character(rest), character);
    EXPECT_TRUE(rest.empty());
  }
}

TEST(Unicode, ABadSequenceCostsOneByte) {
  for (const std::string_view bad :
       {"\xC0\x9B", "\xE0\x80\x9B", "\xED\xA0\x80", "\xF5\x80\x80\x80", "\xE2\x9C", "\x9B"}) {
    std::string_view rest = bad;
    EXPECT_EQ(take_character(rest), kReplacementCharacter);
    EXPECT_EQ(rest.size(), bad.size() - 1);
  }
}

TEST(Unicode, TextFilesAreReadByTheirMark) {
  EXPECT_EQ(decode_text_file("\xEF\xBB\xBF{}"), "{}");
  EXPECT_EQ(decode_text_file(std::string("\xFF\xFE{\0\xE9\0\x3D\xD8\0\xDE", 10)), "{é😀");
  EXPECT_EQ(decode_text_file(std::string("\xFE\xFF\0{\0\xE9", 6)), "{é");
  EXPECT_EQ(decode_text_file(std::string("\xFF\xFE{\0\x3D\xD8}\0", 8)), "{");
  EXPECT_EQ(decode_text_file("\xFF\xFE"), "");
}

}  // namespace
}  // namespace cldoctor
