/* Drawing code that stays in flash, as the RAM cannot hold it all: what few frames spend much in. */
*(.text.*5fetch6decode* .text.*luxel_texture* .text.*12through_copy*)
*(.text.*luxel_render7inspect* .text.*compiler_builtins3mem7memmove*)
/* The firmware draws no mesh. */
*(.text.*luxel_raster6direct* .text.*8geometry4mesh* .text.*MeshPainter* .text.*9draw_mesh*)
*(.text.*luxel_render*5lamps* .text.*luxel_render*12surroundings* .text.*luxel_render*6portal*)
*(.text.*luxel_render*12transform_of* .text.*luxel_render*9draw_mesh* .text.*6deform6across*)
*(.text.*13paint_layered* .text.*luxel_lightmap*13sample_layers* .text.*luxel_lightmap*10PointLight*)
*(.text.*luxel_raster*6kernel5fetch* .text.*luxel_raster*6kernel5light* .text.*9fill_span*)
*(.text.*luxel_stencil* .text.*11u64_div_rem* .text.*11walk_dented* .text.*4face8on_patch*)
*(.text.*5blend6darken* .text.*11heed_texels* .text.*DepthBuffer7holding* .text.*5light4term*)
*(.text.*luxel_firmware8pipeline4play* .text.*luxel_firmware8pipeline4step* .text.*12draw_objects*)
/* The loops for RGB565 texels, which no pack has unless it was asked for. */
*(.text.*5loops4fillKm0_KB*)
*(.text.*Veils9clearness* .text.*11u32_div_rem* .text.*5light6sum_of*)
