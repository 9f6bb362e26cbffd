// The words and the pairs of stages that the sample game does not have.
flames
{
	cull back
	deformVertexes autoSprite2
	deformVertexes bulge 1 2 3
	{
		animMap 4 a b
		blendFunc GL_ONE GL_ONE
		rgbGen wave inverseSawtooth 0 1 0 4
	}
	{
		animMap 4 b a
		blendFunc GL_SRC_ALPHA GL_ONE
		alphaGen wave sawtooth 0 1 0 4
	}
}
terrain
{
	sort banner
	{
		map a
		rgbGen exactVertex
	}
	{
		map b
		blendFunc blend
		rgbGen oneMinusVertex
		alphaGen oneMinusVertex
	}
}
styled
{
	{
		map maps/test/lm_0000
		tcGen lightmap
		rgbGen identityLighting
	}
	{
		map $lightmap
		blendFunc GL_ONE_MINUS_DST_COLOR GL_SRC_COLOR
		rgbGen wave square 0.5 0.5 0 2
		tcMod scale 1 1
	}
}
holes
{
	{
		map b
		alphaFunc LT128
		alphaGen const 0.9
		rgbGen entity
	}
	{
		map a
		alphaFunc GT0
		alphaGen vertex
		tcMod scale 2 2
		depthFunc equal
	}
}
spinner
{
	{
		clampMap dot
		blendFunc add
		tcMod rotate 30
	}
	{
		clampMap dot
		blendFunc add
		tcMod rotate -50
	}
}
stream
{
	{
		map dot
		blendFunc blend
		tcMod scroll 0.5 0
	}
}
smog
{
	skyParms box 512 -
	fogParms ( 0.5 0.5 0.4 ) 50
	sort nearest
	{
		map a
	}
}
