#include <CL/cl.h>
#include <gmock/gmock.h>

#include "harness/opencl/device_info.h"
#include "tests/harness/opencl/kernels.h"

namespace litmus::opencl {
namespace {

using ::testing::HasSubstr;

// The least that OpenCL 3.0 allows.
class OnTheLeastDevice : public ::testing::Test {
 protected:
  std::string lacked(const generators::Dispatch& dispatch) const {
    return missing_support(device, dispatch).value_or("");
  }
  std::string lacked(const std::string& code) const {
    return lacked(testing::dispatch_of(testing::kernel_with(code)));
  }

  static constexpr std::uint64_t least =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  DeviceInfo device{
      .api_major = 3,
      .atomic_capabilities = least,
      .fence_capabilities = least | CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
      .limits = {
          .workgroup_size = 32, .work_items = 32, .buffer_bytes = 1024, .buffer_arguments = 8}};
};

TEST_F(OnTheLeastDevice, WhatOpenCl12HasRuns) {
  EXPECT_EQ(lacked("rmw.atom.dv.sc0.add r0, x, 1; cbar.acq_rel.wg.semsc0 0; st.atom.wg.sc0 y, 1"),
            "");
}

TEST_F(OnTheLeastDevice, AtomicsAndFencesAreHeldToTheirOwnCapabilities) {
  EXPECT_THAT(lacked("st.atom.rel.wg.sc0.semsc0 x, 1"),
              HasSubstr("ORDER_ACQ_REL in CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"));
  EXPECT_EQ(lacked("membar.rel.wg.semsc0"), "");
  EXPECT_THAT(lacked("membar.rel.dv.semsc0"),
              HasSubstr("SCOPE_DEVICE in CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"));
  EXPECT_THAT(lacked("membar.seq_cst.wg.semsc0"),
              HasSubstr("ORDER_SEQ_CST in CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"));

  device.atomic_capabilities |= CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
  EXPECT_EQ(lacked("st.atom.rel.wg.sc0.semsc0 x, 1"), "");
  EXPECT_THAT(lacked("st.atom.rel.dv.sc0.semsc0 x, 1"),
              HasSubstr("SCOPE_DEVICE in CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"));
}

TEST_F(OnTheLeastDevice, SubgroupScopeNeedsSubgroups) {
  EXPECT_THAT(lacked("st.atom.sg.sc0 x, 1"), HasSubstr("CL_DEVICE_MAX_NUM_SUB_GROUPS"));
  device.limits.subgroups = 1;
  EXPECT_EQ(lacked("st.atom.sg.sc0 x, 1"), "");
}

TEST_F(OnTheLeastDevice, VersionsAndLimitsAreNamed) {
  generators::Dispatch dispatch = testing::dispatch_of(testing::kernel_with("st.sc0 x, 1"));
  dispatch.workgroup_size = 33;
  EXPECT_THAT(lacked(dispatch), HasSubstr("33 work-items in a work-group"));
  device.spirv_minors = {2};
  EXPECT_THAT(lacked(dispatch), HasSubstr("SPIR-V 1.0"));
  device.api_major = 1;
  EXPECT_THAT(lacked(dispatch), HasSubstr("OpenCL 2.0"));
  dispatch.memory_model = MemoryModel::vulkan;
  EXPECT_THAT(lacked(dispatch), HasSubstr("on a Vulkan device"));
}

}  // namespace
}  // namespace litmus::opencl
