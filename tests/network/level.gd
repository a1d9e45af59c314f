extends Node3D

var score := {}
