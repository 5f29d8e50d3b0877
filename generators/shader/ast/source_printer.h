// What GLSL and OpenCL C spell alike: expressions, assignments and control flow.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generators/shader/ast/ast.h"

namespace litmus::generators::ast {

class SourcePrinter {
 public:
  virtual ~SourcePrinter() = default;

 protected:
  explicit SourcePrinter(const Shader& shader) : shader_(shader) {}

  // Fills body_ with the statements of the entry point, and functions_ with what they call.
  void print_main();
  void line(std::string_view text);
  std::string text(const Expression& expression);
  std::string names(const std::vector<LocalId>& locals, std::string_view prefix) const;

  const Shader& shader_;
  std::string functions_;
  std::string body_;
  bool is_in_callee_ = false;

 private:
  virtual std::string local(LocalId id) const { return shader_.locals[index(id)]; }
  virtual std::string builtin(Builtin which) = 0;
  // The same bits as an "int" or a "uint".
  virtual std::string cast(std::string_view type, const std::string& value) const = 0;
  // A function takes those locals by reference.
  virtual std::string parameters(const std::vector<LocalId>& locals) const = 0;
  virtual std::string arguments(const std::vector<LocalId>& locals) const = 0;
  virtual void print(const Access& access) = 0;
  virtual void print(const Barrier& barrier) = 0;
  virtual void print(Demote demote) = 0;

  void print(const Block& block);
  void nested(const Block& block);
  void print(const Assign& assign);
  void print(const If& choice, std::string_view opening = "");
  void print(const Loop& loop);
  void print(const Call& call);
  void print(Jump jump);
  void print(const Comment& comment);

  int depth_ = 1;
  int calls_ = 0;
};

}  // namespace litmus::generators::ast
