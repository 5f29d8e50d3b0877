// What a user may have meant by a word that is not known.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus {

// The candidates that are a few slips away from `word`, or that begin with it; the closest first.
std::vector<std::string> close_words(std::string_view word,
                                     const std::vector<std::string>& candidates);

// " Did you mean `run`?", to follow a sentence. Empty if no candidate is close.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

// "a, b or c".
std::string one_of(const std::vector<std::string>& words);

}  // namespace litmus
