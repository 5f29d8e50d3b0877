#pragma once

#include "generators/suite/family.h"

namespace litmus::generators::suite {

Family workgroup_family();
Family subgroup_family();
Family pointer_family();
Family layout_family();
Family permuted_family();
Family last_group_family();
Family look_back_family();
Family work_queue_family();

}  // namespace litmus::generators::suite
