# Faults that only shaders shaped like real ones can show. It edits the output of spirv-dis, and
# leaves a module alone if nothing in it triggers the fault.

function is_barrier(at) { return op[at] == "OpControlBarrier" }
function is_shared(pointer) { return storage[type[pointer]] ~ /Workgroup|StorageBuffer/ }
function is_store(at) { return op[at] == "OpImageWrite" || (op[at] == "OpStore" && is_shared(first[at])) }
function is_load(at) { return op[at] == "OpImageRead" || (op[at] == "OpLoad" && is_shared(second[at])) }
function swap(a, b, kept) { kept = line[a]; line[a] = line[b]; line[b] = kept }

# Whether a compiler with this fault takes the workgroup for a single subgroup.
function seems_one_subgroup(count) {
  count = x * y * z
  if (fault == "size_64") return count == 64
  if (fault == "size_rounded_down") return count > 32 && int(count / 32) == 1
  if (fault == "size_not_whole") return count > 64 && count % 32 != 0
  if (fault == "size_x_alone") return x <= 32 && count > 32
  if (fault == "size_without_z") return x * y <= 32 && count > 32
  if (fault == "size_in_10_bits") return count % 1024 == 0
  return fault == "size_unspecialised" && count == 1
}

function loses_barrier(at) {
  if (fault == "barrier_in_loop") return in_loop[at]
  if (fault == "barrier_in_branch") return in_branch[at]
  if (fault == "barrier_in_call") return owner[at] != entry
  return seems_one_subgroup()
}

function break_barrier(at) {
  if (loses_barrier(at)) line[at] = ""
  if (fault == "store_sinks" && is_store(at - 1)) swap(at - 1, at)
  if (fault == "load_sinks" && is_load(at - 1)) swap(at - 1, at)
  if (fault == "store_rises" && is_store(at + 1)) swap(at, at + 1)
  if (fault == "load_rises" && is_load(at + 1)) swap(at, at + 1)
  if (fault == "subgroup_widened" && value[first[at]] == 3) sub(first[at], with_value[2], line[at])
}

# The whole array is read before the call and written back after it, as for GLSL's `inout`.
function copy_round_call(at, words, count, each, array) {
  count = split(line[at], words, " ")
  for (each = 6; each <= count; ++each) {
    array = pointee[type[words[each]]]
    if (storage[type[words[each]]] != "Workgroup" || defined_by[array] != "OpTypeArray") continue
    line[at] = "%copy" at " = OpLoad " array " " words[each] "\n" line[at] "\nOpStore " words[each] " %copy" at
  }
}

# The initialiser becomes a store after the first barrier, or nothing.
function break_initialiser(at, to) {
  line[at] = result[at] " = OpVariable " first[at] " Workgroup"
  for (to = at; fault == "zeroed_late" && to <= lines; ++to) {
    if (is_barrier(to)) return line[to] = line[to] "\nOpStore " result[at] " " third[at]
  }
}

$1 == "OpLine" || $1 == "OpNoLine" { next }
{
  at = ++lines
  line[at] = $0
  skip = $2 == "=" ? 2 : 0
  op[at] = $(skip + 1); first[at] = $(skip + 2); second[at] = $(skip + 3); third[at] = $(skip + 4)
  if (skip) { result[at] = $1; type[$1] = $4; defined_by[$1] = $3 }
}
$1 == "OpEntryPoint" { entry = $3 }
$3 == "LocalSize" { x = $4; y = $5; z = $6 }
$3 == "OpTypePointer" { storage[$1] = $4; pointee[$1] = $5 }
$3 == "OpConstant" { value[$1] = $5; with_value[$5] = $1 }
$3 == "OpFunction" { current = $1 }
$1 == "OpLoopMerge" { ++loops; ends_loop[$2] = 1 }
$1 == "OpSelectionMerge" { ++branches; ends_branch[$2] = 1 }
$3 == "OpLabel" { loops -= ends_loop[$1]; branches -= ends_branch[$1] }
{ owner[at] = current; in_loop[at] = loops; in_branch[at] = branches }

END {
  for (at = 1; at <= lines; ++at) {
    if (is_barrier(at)) break_barrier(at)
    if (fault == "argument_copied" && op[at] == "OpFunctionCall") copy_round_call(at)
    if (fault ~ /^zeroed_/ && op[at] == "OpVariable" && second[at] == "Workgroup" && third[at] != "")
      break_initialiser(at)
    if (line[at] !~ / Coherent$/) continue
    holder = op[at] == "OpMemberDecorate" ? "member" : defined_by[first[at]] == "OpVariable" ? "variable" : "parameter"
    if (fault == "coherent_" holder) line[at] = ""
  }
  for (at = 1; at <= lines; ++at) print line[at]
}
