extends Node3D

var score := {}
var winner
