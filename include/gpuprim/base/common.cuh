// What nearly every header uses.
#pragma once

#include <gpuprim/base/abi.cuh>         // exported
#include <gpuprim/base/annotations.cuh> // exported
#include <gpuprim/base/arithmetic.cuh>  // exported
