"""The open flow: builds HLS C++ for C simulation, RTL simulation and area estimates."""
