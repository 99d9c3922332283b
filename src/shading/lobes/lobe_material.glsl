// The factors of a material's further lobes at one point, with their textures applied.
#ifndef GNOMON_SHADING_LOBES_LOBE_MATERIAL_GLSL
#define GNOMON_SHADING_LOBES_LOBE_MATERIAL_GLSL

#include "shading/material.glsl"

struct lobe_material {
    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec3 anisotropy_direction; // The surface is rougher along it. It is 0 where the mesh has no tangent.
    float iridescence, iridescence_ior, film_thickness;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
};

// Returns the material's set of LOBE_ bits.
uint lobes_of(surface_point point) {
    return INSTANCE_OF(point).material.at[0].lobes.kinds;
}

void apply_lobe_texel(uint role, vec4 texel, vec2 film_thicknesses, inout lobe_material m) {
    m.clearcoat *= role == ROLE_CLEARCOAT ? texel.r : 1.0;
    m.clearcoat_roughness *= role == ROLE_CLEARCOAT_ROUGHNESS ? texel.g : 1.0;
    m.sheen_color *= role == ROLE_SHEEN_COLOR ? texel.rgb : vec3(1);
    m.sheen_roughness *= role == ROLE_SHEEN_ROUGHNESS ? texel.a : 1.0;
    m.anisotropy *= role == ROLE_ANISOTROPY ? texel.b : 1.0;
    m.iridescence *= role == ROLE_IRIDESCENCE ? texel.r : 1.0;
    m.film_thickness =
        role == ROLE_FILM_THICKNESS ? mix(film_thicknesses.x, film_thicknesses.y, texel.g) : m.film_thickness;
    m.diffuse_transmission *= role == ROLE_DIFFUSE_TRANSMISSION ? texel.a : 1.0;
    m.diffuse_transmission_color *= role == ROLE_DIFFUSE_TRANSMISSION_COLOR ? texel.rgb : vec3(1);
}

lobe_material lobe_material_at(surface_point point, uint kinds) {
    material_records records = INSTANCE_OF(point).material;
    lobe_record record = records.at[0].lobes;
    lobe_material m = lobe_material(record.clearcoat, record.clearcoat_roughness, point.normal, record.sheen_color,
                                    record.sheen_roughness, record.anisotropy, vec3(0), record.iridescence,
                                    record.iridescence_ior, record.film_thicknesses.y, record.diffuse_transmission,
                                    record.diffuse_transmission_color);
    vec3 bump = vec3(0);
    vec2 grain = vec2(1, 0);
    if ((kinds & LOBE_TEXTURES) != 0u) {
        [[dont_unroll]] for (uint i = 0u; i < record.texture_count; i++) {
            texture_record t = records.at[0].textures.at[records.at[0].texture_count + i];
            vec4 texel = sample_at(point, t);
            apply_lobe_texel(t.role, texel, record.film_thicknesses, m);
            bump = t.role == ROLE_CLEARCOAT_NORMAL ? 2.0 * texel.xyz - 1.0 : bump;
            grain = t.role == ROLE_ANISOTROPY ? 2.0 * texel.xy - 1.0 : grain;
        }
    }
    if ((kinds & (LOBE_CLEARCOAT_NORMAL | LOBE_ANISOTROPY)) != 0u) {
        mat3 frame = tangent_frame(point, record.tangent_set);
        m.clearcoat_normal = mapped_normal(frame, bump, record.clearcoat_normal_scale, point.normal);
        vec2 turn = record.anisotropy_turn;
        m.anisotropy_direction = frame * vec3(mat2(turn.x, turn.y, -turn.y, turn.x) * grain, 0);
    }
    return m;
}

#endif
