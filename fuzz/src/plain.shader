// The sample map's shaders, with few stages: translating them would take most of the time.
sky { skyParms - 256 - { map $whiteimage } }
water
{
	surfaceparm fog
	fogParms ( 0.2 0.3 0.5 ) 100
	cull back
	deformVertexes wave 64 sin 0 4 0 0.5
	{ map a }
}
mirror { portal { map a } }
portal { portal { map a } }
flame { deformVertexes autoSprite { map a } }
grate { deformVertexes autoSprite2 { map a } }
shiny { { map $lightmap } { map b blendFunc filter } }
decal { polygonOffset { clampMap dot blendFunc add } }
