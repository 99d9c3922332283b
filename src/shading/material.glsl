// A material at one point, with its textures and vertex colours applied.
#ifndef GNOMON_SHADING_MATERIAL_GLSL
#define GNOMON_SHADING_MATERIAL_GLSL

#include "shading/surface.glsl"
#include "shading/texture.glsl"

struct material_point {
    vec4 base_color; // Its alpha is the surface's coverage, after the alpha mode is applied.
    vec3 emissive, reflectance;
    float metallic, roughness, specular, occlusion, transmission;
    float thickness; // It is a share of the material's.
    vec3 normal; // The normal map has been applied to it.
    bool is_unlit;
};

// Samples a texture at the point, filtered over the footprint of a pixel.
vec4 sample_at(surface_point point, texture_record t) {
    mat3x2 uvs = triangle_uvs(point, t.uv_set);
    mat2 footprint = mat2(uvs[1], uvs[2]) * point.derivatives;
    return sample_texture(t, transform_uv(t, vec3(uvs * vec3(1, point.weights), 1)),
                          mat2(transform_uv(t, vec3(footprint[0], 0)), transform_uv(t, vec3(footprint[1], 0))));
}

void apply_texel(uint role, vec4 texel, inout material_point m) {
    m.base_color *= role == ROLE_BASE_COLOR ? texel : vec4(1);
    m.metallic *= role == ROLE_METALLIC_ROUGHNESS ? texel.b : 1.0;
    m.roughness *= role == ROLE_METALLIC_ROUGHNESS ? texel.g : 1.0;
    m.roughness = role == ROLE_SPECULAR_GLOSSINESS ? mix(1.0, m.roughness, texel.a) : m.roughness;
    m.reflectance *= role == ROLE_SPECULAR_GLOSSINESS || role == ROLE_SPECULAR_COLOR ? texel.rgb : vec3(1);
    m.specular *= role == ROLE_SPECULAR ? texel.a : 1.0;
    m.occlusion *= role == ROLE_OCCLUSION ? texel.r : 1.0;
    m.transmission *= role == ROLE_TRANSMISSION ? texel.r : 1.0;
    m.thickness *= role == ROLE_THICKNESS ? texel.g : 1.0;
    m.emissive *= role == ROLE_EMISSIVE ? texel.rgb : vec3(1);
}

float coverage_of(material_record material, float alpha) {
    float cut = material.alpha_mode == ALPHA_MASK ? step(material.alpha_cutoff, alpha) : 1.0;
    return material.alpha_mode == ALPHA_BLEND ? clamp(alpha, 0.0, 1.0) : cut;
}

// `bump` is a normal map's vector. Where it or the frame has no length, the smooth normal stays.
vec3 mapped_normal(mat3 frame, vec3 bump, float scale, vec3 smooth_normal) {
    vec3 bent = unit(frame * vec3(bump.xy * scale, bump.z));
    return bent == vec3(0) ? smooth_normal : bent;
}

// Pass constants for the two flags, so that a scene pays only for the textures that it has.
material_point material_at(surface_point point, bool has_textures, bool has_normal_maps) {
    material_records records = INSTANCE_OF(point).material;
    material_record record = records.at[0];
    material_point m = material_point(record.base_color * vertex_color(point), record.emissive, record.reflectance,
                                      record.metallic, record.roughness, record.specular, 1.0, record.transmission,
                                      1.0, point.normal, record.is_unlit != 0u);
    vec3 bump = vec3(0);
    uint bump_set = MAX_UV_SETS;
    if (has_textures) {
        // Textures are sampled in one place, because lavapipe inlines every call and is slow to compile each.
        [[dont_unroll]] for (uint i = 0u; i < record.texture_count; i++) {
            texture_record t = record.textures.at[i];
            vec4 texel = sample_at(point, t);
            apply_texel(t.role, texel, m);
            bump = t.role == ROLE_NORMAL ? 2.0 * texel.xyz - 1.0 : bump;
            bump_set = t.role == ROLE_NORMAL ? t.uv_set : bump_set;
        }
        m.occlusion = mix(1.0, m.occlusion, records.at[0].occlusion_strength);
    }
    if (has_normal_maps && bump_set != MAX_UV_SETS)
        m.normal = mapped_normal(tangent_frame(point, bump_set), bump, records.at[0].normal_scale, point.normal);
    m.base_color.a = coverage_of(record, m.base_color.a);
    return m;
}

// Returns the share of light that crosses the volume under a point. Its thickness lies along the normal, so only the
// instance's scale in that direction counts.
vec3 through_volume(surface_point point, material_point m) {
    mat3 transposed = mat3(INSTANCE_OF(point).rows[0].xyz, INSTANCE_OF(point).rows[1].xyz, INSTANCE_OF(point).rows[2].xyz);
    float thickness = m.thickness * min(length(transposed * point.normal), 1e30);
    return exp2(INSTANCE_OF(point).material.at[0].optical_depth * -thickness);
}

// Returns the alpha that rays see, which has no mip levels.
float unfiltered_alpha(surface_point point, material_record material) {
    float alpha = material.base_color.a * vertex_color(point).a;
    if (material.texture_count > 0u) {
        texture_record t = material.textures.at[0];
        vec2 uv = transform_uv(t, vec3(triangle_uvs(point, t.uv_set) * vec3(1, point.weights), 1));
        if (t.role == ROLE_BASE_COLOR)
            alpha *= sample_level(t, uv, 0u, (t.flags & TEXTURE_NEAREST) != 0u).a;
    }
    return alpha;
}

// This follows gnomon.h's rules for a cut-out and for the solid parts of a blended mesh, so that a rasteriser and rays
// find the same outline.
bool passes_alpha_test(surface_point point) {
    material_record material = INSTANCE_OF(point).material.at[0];
    float cutoff = material.alpha_mode == ALPHA_BLEND ? SOLID_ALPHA : material.alpha_cutoff;
    return unfiltered_alpha(point, material) * 1.000001 >= cutoff;
}

// Rays pick out a fringe by its unfiltered alpha. A filtered one would count its clear neighbours a second time.
float fringe_coverage(surface_point point) {
    material_record material = INSTANCE_OF(point).material.at[0];
    return coverage_of(material, unfiltered_alpha(point, material));
}

#endif
