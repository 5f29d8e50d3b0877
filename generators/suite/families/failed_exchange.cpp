// Message passing in which the reader learns of the flag from a compare-exchange that fails.

#include "generators/suite/families/kernels.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

void build_failed_exchange(const Choice& choice, TestBuilder& program) {
  constexpr ThreadId writer{0};
  constexpr ThreadId reader{1};
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const Payload x = protocol.add_payload("x", choice.payload);
  const MemoryRef flag = protocol.add_flag("y");
  protocol.write(writer, x, 1);
  protocol.release(writer, flag, 1);

  const ThreadRegister seen = program.new_result(reader);
  program.update(seen, flag, {Operator::compare_exchange, 2, 0}, protocol.acquiring(reader));
  program.expect(seen, 1);
  if (choice.availability != Availability::atomic) program.guard(seen, 1);
  program.expect(protocol.read(reader, x), 0);
}

}  // namespace

Family failed_exchange_family() {
  return {
      .name = "failed_exchange",
      .axes = {shape_axis({"mp_failed_cas"}),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_scope(),
               sync_axis({Sync::relaxed, Sync::atomic, Sync::fence_atomic}, sync_fits_place),
               any_payload(), any_flag(), any_mask(), any_availability()},
      .build = build_failed_exchange,
      .weaken = [](const Choice& choice) { return std::optional(relaxed_twin(choice)); },
      .gate_share = [](const Choice&) { return 0.01; },
      .smoke = R"(
        mp_failed_cas .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer
            .mask_buffer .avail_atomic|access|sem
        mp_failed_cas .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_physical|image
            .mask_buffer .avail_sem
        mp_failed_cas .place_same_wg .scope_wg .sync_atomic .payload_buffer .flag_workgroup
            .mask_buffer .avail_sem
      )"};
}

Family kernel_failed_exchange_family() {
  return in_kernels(failed_exchange_family(), "opencl_failed_exchange", R"(
    * .place_cross_wg .scope_dv .sync_atomic .mask_* .avail_plain
    * .place_same_wg .scope_wg .sync_atomic .payload_workgroup .mask_* .avail_plain
  )");
}

}  // namespace litmus::generators::suite
