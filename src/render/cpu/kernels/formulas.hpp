// The GLSL that both devices share, as C++.
#pragma once

#include "base/clock.h"
#include "render/cpu/embree.h"
#include "shading/glsl.hpp"

namespace glsl {

#include "translated/render/cpu/kernels/records.h.hpp"
#include "translated/shading/cast_shadow.glsl.hpp"
#include "translated/shading/labels.glsl.hpp"
#include "translated/shading/pose.glsl.hpp"
#include "translated/shading/shade.glsl.hpp"
#include "translated/shading/show.glsl.hpp"
#include "translated/shadows/camera/ties.glsl.hpp"
#include "translated/shadows/edges/rule.glsl.hpp"
#include "translated/shadows/lights/disc_lines.glsl.hpp"
#include "translated/shadows/lights/rays.glsl.hpp"
#include "translated/shadows/penumbra/verdict.glsl.hpp"
#include "translated/shadows/sums/merge.glsl.hpp"
#include "translated/shadows/surfaces/triangle_point.glsl.hpp"
#include "translated/shadows/tracers/passage.glsl.hpp"
#include "translated/world/alpha.glsl.hpp"

#include "render/cpu/kernels/kernels.h"

} // namespace glsl
