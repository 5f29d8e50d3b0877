#pragma once

#include <span>

#include "harness/judge/symptoms/outline.h"

namespace litmus::symptoms {

// For each intent, the action that it became, or null if it is a barrier or became none. A compiler
// may move an access past one to another word, so each word is aligned by itself.
std::vector<const Action*> align(std::span<const Intent> intents, std::span<const Action> actions);

}  // namespace litmus::symptoms
