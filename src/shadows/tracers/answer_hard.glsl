// A light with no size has one ray. The file that includes this one first gives it:
//
//     trace_to_light   through `passages`; returns the rays that are blocked
//     store_bits       of all the job's rays, from the place of its first
uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored) {
    EACH_RAY passages[k] = start_passage(HAS_INSIDE_RAYS && HAS_RAY(detoured, k) ? length(surface_of(k).detour) : -1);
    uint lit = rays & ~trace_to_light(rays, light);
    is_stored = !was_cut_off();
    lit = is_stored ? lit : 0;
    if (HAS_TRANSLUCENCY || (HAS_INSIDE_RAYS && GNI_ENTRY_BITS(entry) == 8)) {
        EACH_RAY store_byte(answer_place(j, entry, RAY_NUMBER(k)), HAS_RAY(lit, k) ? light_at_end(passages[k]) : 0);
    } else {
        EACH_RAY lit &= ~(uint(light_at_end(passages[k]) == 0) << k);
        store_bits(answer_place(j, entry, 0), lit);
    }
    return uint(bitCount(rays));
}
