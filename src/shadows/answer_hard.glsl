// A light with no size has one ray. The file that includes this one first gives it:
//
//     trace_to_light   through `passages`; returns the rays that are blocked
//     store_bits       of one ray of each invocation
uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored) {
    EACH_RAY passages[k] = start_passage(HAS_INSIDE_RAYS && HAS_RAY(detoured, k) ? length(surfaces[k].detour) : -1);
    uint lit = rays & ~trace_to_light(rays, light);
    is_stored = !was_cut_off();
    EACH_RAY {
        float left = is_stored && HAS_RAY(lit, k) ? light_at_end(passages[k]) : 0;
        if (HAS_TRANSLUCENCY || (HAS_INSIDE_RAYS && GNI_ENTRY_BITS(entry) == 8))
            store_byte(answer_place(j, entry, k), left);
        else
            store_bits(answer_place(j, entry, k), left > 0);
    }
    return uint(bitCount(rays));
}
