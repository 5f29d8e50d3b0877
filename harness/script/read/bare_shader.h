// The launch of a shader that comes with no script.
#pragma once

#include "harness/script/read/apply_comments.h"
#include "harness/script/read/launch.h"

namespace litmus::script {

// `commented` is null unless the shader has Dartagnan's comments. Throws ParseError, and
// LimitExceeded.
Script launch_shader(Shader shader, const Launch& launch, const CommentedShader* commented);

}  // namespace litmus::script
