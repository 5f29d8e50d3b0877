#include "generators/shader/emit.h"
#include "litmus/format/format.h"
#include "litmus/format/opencl/opencl.h"
#include "litmus/variables.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

template <Test (*Parse)(std::string_view, std::string_view)>
std::optional<Test> parsed(std::string_view input) {
  try {
    return Parse(input, "input");
  } catch (const ParseError&) {
    return std::nullopt;
  }
}

// What is written must parse, and writing that again must change nothing.
template <Test (*Parse)(std::string_view, std::string_view)>
Input read_and_write(std::string_view input) {
  const std::optional<Test> test = parsed<Parse>(input);
  if (!test) return Input::refused;
  const std::string written = write_litmus(*test);
  require(write_litmus(parse_litmus(written, "written")) == written, "a test changed on rereading");
  return Input::accepted;
}

// Whatever parses becomes a valid module, or is refused as unsupported.
Input emit_shader(std::string_view input) {
  const std::optional<Test> test = parsed<parse_litmus>(input);
  if (!test) return Input::refused;
  using namespace generators;
  const Result<Dispatch> dispatch = make_runnable(*test).and_then([&](const Runnable& it) {
    return emit_dispatch(it.test, observed_variables(*test), role_orders(it.test).front(),
                         Route::spirv);
  });
  return dispatch ? Input::accepted : Input::refused;
}

std::vector<std::string> litmus_seeds() {
  // The generators use no filter, alias or nested condition.
  std::vector<std::string> seeds{R"(Vulkan syntax
"A comment"
{ x=0; y=0; z aliases x; P1:r2=3; }
P0@sg 0, wg 0, qf 0            | P1@sg 0, wg 1, qf 0             ;
st.av.dv.sc0 x, 1              | ld.atom.acq.dv.sc0.semsc0 r0, y ;
st.atom.rel.dv.sc0.semsc0 y, 1 | ld.vis.dv.sc0 r1, z             ;
                               | add r2, r1, r2                  ;
filter (P1:r0 == 1)
forall (~(P1:r1 == 0 \/ P1:r2 != 4) /\ x == 1)
)"};
  for (const Test& test : seed_tests()) seeds.push_back(write_litmus(test));
  return seeds;
}

std::vector<std::string> khronos_seeds() {
  return {R"(// Message passing between two workgroups.
NEWWG
NEWSG
NEWTHREAD
st.av.scopedev.sc0 x = 1
membar.rel.scopedev.semsc0.semav
st.atom.scopedev.sc0 y = 1
NEWWG
NEWSG
NEWTHREAD
rmw.acq.scopedev.sc0.semsc0.semvis y = 1 2
ld.vis.scopedev.sc0 x
SATISFIABLE consistent[X] && #dr=0
NOSOLUTION NOCHAINS consistent[X] && (#rs>1)
)",
          R"(NEWQF
NEWWG
NEWSG
NEWTHREAD 0
st.nonpriv.sc1 a = 1
cbar.acq.rel.scopewg.semsc1 0
avdevice
NEWSG
NEWTHREAD 1
cbar.acq.rel.scopewg.semsc1 0
visdevice
ld.sc1 b = 1
SSW 0 1
SLOC a b
NOSOLUTION #dr>0
)"};
}

Input read_write_and_emit(std::string_view input) {
  const Input result = read_and_write<parse_opencl>(input);
  if (result == Input::accepted) emit_shader(input);
  return result;
}

std::vector<std::string> opencl_seeds() {
  return {R"(OPENCL placed
(* A comment *)
{ [x] = 0; atomic_int y[2] = {0, 1}; 1:n = 2; }
P0@wg 0, dev 0 (global int* x, global atomic_int* y, local atomic_uint* z) {
  *x = 1; /* another */
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_release,
                         memory_scope_all_svm_devices);
  for (int i = 0; i < 2; i++) atomic_store_explicit(&y[i], i + 2, memory_order_relaxed);
  B1: barrier(CLK_LOCAL_MEM_FENCE);
  uint old = atomic_fetch_max(z, 3u) >> 1;
}
P1@wg 0, dev 0 (volatile global int* x, global atomic_int* y) {
  int e = 2, r0 = -1;
  B1: work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  if (atomic_compare_exchange_weak_explicit(y, &e, n, memory_order_acquire, memory_order_relaxed,
                                            memory_scope_device) && !(e % 2)) {
    r0 = *x + atomic_load(y + 1);
  } else r0 = e ? (int)~e : 0;
}
locations [y[1]; 0:old;]
exists (1:r0 = 0 /\ ~[x] = 1)
)",
          R"(OpenCL tree
{ 0:p = &x }
P0 (atomic_flag* f, int* x) {
  while (atomic_flag_test_and_set(f)) continue;
  *p += 1;
  atomic_flag_clear_explicit(f, memory_order_release);
}
void P1 (int x[]) {
  do { if (atomic_cmpxchg(x, 0, 1) == 0) break; mem_fence(CLK_GLOBAL_MEM_FENCE); } while (false);
  return;
}
scopeTree (all_devices (device (work_group P0)) (device (work_group (sub_group P1))))
x: global, f: local
forall x != 0 \/ 1:x = 0
)"};
}

}  // namespace

Target litmus_target() { return {"litmus", read_and_write<parse_litmus>, litmus_seeds}; }
Target khronos_target() { return {"khronos", read_and_write<parse_khronos>, khronos_seeds}; }
Target opencl_target() { return {"opencl", read_write_and_emit, opencl_seeds}; }
Target shader_target() { return {"shader", emit_shader, litmus_seeds}; }

}  // namespace litmus::fuzz
