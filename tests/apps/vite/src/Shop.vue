<script setup>
import Card from "./Card.vue";
</script>

<template>
  <Card>
    <p v-for="item in ['Kettle', 'Mug']" :key="item" class="item">{{ item }}</p>
    <p class="total">Total 42</p>
  </Card>
</template>

<style scoped>
.total {
  font-size: 20px;
}
</style>
