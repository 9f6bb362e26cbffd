/* Drawing code that stays in flash, as the RAM cannot hold it all: what few frames spend much in. */
*(.text.*5fetch6decode* .text.*luxel_texture* .text.*12through_copy*)
*(.text.*luxel_render7inspect* .text.*compiler_builtins3mem7memmove*)
/* The firmware draws no mesh. */
*(.text.*luxel_raster6direct* .text.*MeshDrawing* .text.*MeshPainter* .text.*9draw_mesh*)
