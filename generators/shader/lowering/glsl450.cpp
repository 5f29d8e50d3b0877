#include "generators/shader/lowering/glsl450.h"

namespace litmus::generators {
namespace {

void restate(Semantics& semantics) { semantics.make_available = semantics.make_visible = false; }

void restate(Scope& scope) {
  if (scope == Scope::queue_family) scope = Scope::device;
}

void restate(ast::Block& block, std::vector<ast::View>& views) {
  for (ast::Statement& statement : block) {
    if (auto* access = std::get_if<ast::Access>(&statement)) {
      if (access->sharing == Sharing::non_private || access->sharing == Sharing::coherent) {
        views[index(access->place.view)].coherent = true;
        access->sharing = Sharing::private_access;
      }
      restate(access->scope);
      restate(access->semantics);
      restate(access->on_failure);
    } else if (auto* barrier = std::get_if<ast::Barrier>(&statement)) {
      restate(barrier->scope);
      restate(barrier->semantics);
    } else if (auto* choice = std::get_if<ast::If>(&statement)) {
      restate(choice->then, views);
      restate(choice->otherwise, views);
    } else if (auto* loop = std::get_if<ast::Loop>(&statement)) {
      restate(loop->body, views);
    } else if (auto* call = std::get_if<ast::Call>(&statement)) {
      restate(call->body, views);
    }
  }
}

}  // namespace

void restate_in_glsl450(ast::Shader& shader) { restate(shader.main, shader.views); }

}  // namespace litmus::generators
